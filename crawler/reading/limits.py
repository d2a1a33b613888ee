"""How much reading will take on. Each limit is above what real documents need."""

MAX_FILE_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_PDF_PAGES = 1000
MAX_TEXT_CHARS = 2_000_000
MAX_LINKS = 10_000
MAX_ANCHOR_CHARS = 200
MAX_TITLE_CHARS = 300
MAX_ABSTRACT_CHARS = 6000
MAX_AUTHORS = 100
MAX_NAME_CHARS = 150
MAX_KEYWORDS = 30

CHILD_SECONDS = 30
CHILD_MEMORY_BYTES = 1536 * 2**20
CONNECT_SECONDS = 5
SERVICE_SECONDS = 30
TIKA_SECONDS = 330  # it may do OCR, and by default gives up by itself after five minutes

MAX_OCR_PAGES = 20  # the first ones and the last
OCR_PIXELS = 2800  # on a page's long side
OCR_SECONDS = 180  # for a whole file

THUMBNAIL_PIXELS = 600  # on the long side
