import gzip
import random
import resource
from concurrent.futures import ThreadPoolExecutor

import pytest
from warcio.archiveiterator import ArchiveIterator

from crawler.fetching.response import Response
from crawler.fetching.warc import ArchiveError, WarcWriter, read_warc, warc_files

ROOMY = 10**9


def page(number: int) -> Response:
    return Response(
        f"https://example.org/{number}", 200, {"Content-Type": "text/html"}, random.Random(number).randbytes(2000)
    )


def written(folder, *replies):
    writer = WarcWriter(folder, ROOMY)
    for reply in replies:
        writer.append(reply)
    (path,) = warc_files(folder)
    return path


def kept(folder) -> list[Response]:
    return [reply for path in warc_files(folder) for reply in read_warc(path)]


def read_until_error(path) -> tuple[list[Response], str]:
    replies = []
    with pytest.raises(ArchiveError) as caught:
        replies.extend(read_warc(path))
    return replies, str(caught.value)


def record(block: bytes, kind: str = "response", uri: str = "<https://example.org/>") -> bytes:
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {uri}\r\nContent-Length: {len(block)}\r\n\r\n"
    return head.encode() + block + b"\r\n\r\n"


def test_replies_come_back_as_they_went_in(tmp_path):
    replies = [
        page(1),
        Response("https://example.org/", 301, {"Location": "/1"}),
        Response(page(2).url, 200, {}, b"x", False, True),
    ]
    assert list(read_warc(written(tmp_path / "new", *replies, Response(page(3).url, 200, {}, skipped=True)))) == replies


def test_a_fetched_reply_is_kept_unpacked_with_the_meaning_of_its_headers(tmp_path, site, fetcher):
    headers = {"Content-Encoding": "gzip", "Content-Disposition": "inline; filename=chêne.txt", "X-Robots-Tag": "none"}
    (reply,) = read_warc(written(tmp_path, fetcher.get(site.serve("/", gzip.compress(b"Oak"), headers=headers))))
    assert (reply.body, reply.filename, reply.noindex) == (b"Oak", "chêne.txt", True)


def test_cookies_are_not_archived(tmp_path):
    (reply,) = read_warc(written(tmp_path, Response(page(1).url, 200, {"Set-Cookie": "a=1"}, b"Oak")))
    assert "Set-Cookie" not in reply.headers


def test_the_files_are_standard_and_their_digests_hold(tmp_path):
    with written(tmp_path, page(1)).open("rb") as file:
        records = ArchiveIterator(file, check_digests="raise")
        (first, _), second = [(record.rec_type, record.content_stream().read()) for record in records]
    assert (first, second) == ("warcinfo", ("response", page(1).body))


def test_threads_share_a_file_and_writers_do_not(tmp_path):
    writers = [WarcWriter(tmp_path, ROOMY), WarcWriter(tmp_path, ROOMY)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda number: writers[number % 2].append(page(number)), range(20)))
    assert len(warc_files(tmp_path)) == 2
    assert sorted(reply.url for reply in kept(tmp_path)) == sorted(page(number).url for number in range(20))


def test_the_oldest_files_make_room_and_nobody_elses_are_touched(tmp_path):
    (tmp_path / "other.warc.gz").write_bytes(b"theirs")
    writer = WarcWriter(tmp_path, max_total_bytes=60_000)
    for number in range(40):
        writer.append(page(number))
        assert sum(path.stat().st_size for path in warc_files(tmp_path)) <= 60_000
    assert kept(tmp_path)[-20:] == [page(number) for number in range(20, 40)]
    assert (tmp_path / "other.warc.gz").exists()


def test_a_writer_goes_on_when_its_file_is_removed(tmp_path):
    writer = WarcWriter(tmp_path, ROOMY)
    writer.append(page(1))
    warc_files(tmp_path)[0].unlink()
    writer.append(page(2))
    assert kept(tmp_path) == [page(2)]


def test_a_full_disk_is_named_and_leaves_no_half_record(tmp_path):
    writer = WarcWriter(tmp_path, ROOMY)
    writer.append(page(1))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (warc_files(tmp_path)[0].stat().st_size + 100, limits[1]))
    try:
        with pytest.raises(ArchiveError, match=r"cannot be kept in .*File too large"):
            writer.append(page(2))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    writer.append(page(3))
    assert kept(tmp_path) == [page(1), page(3)]


@pytest.mark.parametrize("saved", [bytes, gzip.compress], ids=["plain", "compressed as a whole"])
def test_other_programs_files_give_their_web_replies_unpacked(tmp_path, saved):
    packed = gzip.compress(b"Oak")
    head = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n"
    records = [
        record(b"an address", uri="dns:example.org"),
        record(b"GET / HTTP/1.1\r\n\r\n", "request"),
        record(head + b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)),
        record(b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\nnot gzip"),
        record(b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + gzip.compress(bytes(99_999))),
    ]
    (tmp_path / "a.warc").write_bytes(saved(b"".join(records)))
    found = [(reply.body, reply.skipped, reply.truncated) for reply in read_warc(tmp_path / "a.warc", max_bytes=500)]
    assert found == [(b"Oak", False, False), (b"", True, False), (bytes(500), False, True)]


@pytest.mark.parametrize("unpack", [bytes, gzip.decompress], ids=["compressed", "plain"])
def test_a_file_cut_anywhere_gives_its_good_records_and_then_an_error(tmp_path, unpack):
    start = len(unpack(written(tmp_path / "one", page(1)).read_bytes()))
    whole = unpack(written(tmp_path / "two", page(1), page(2)).read_bytes())
    for end in range(start + 30, len(whole) - 30, 17):
        (tmp_path / "cut.warc").write_bytes(whole[:end])
        replies, message = read_until_error(tmp_path / "cut.warc")
        assert (replies, message) == ([page(1)], "cut.warc is damaged or cut short after reply 1; the rest is lost.")


def test_a_record_with_a_changed_byte_is_not_passed_off_as_good(tmp_path):
    path = written(tmp_path, page(1), page(2))
    damaged = bytearray(path.read_bytes())
    damaged[-500] ^= 1
    path.write_bytes(damaged)
    assert read_until_error(path)[0] == [page(1)]


def test_another_kind_of_file_or_a_missing_one_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("Notes about oak\n")
    assert "notes.txt is not a WARC file" in read_until_error(tmp_path / "notes.txt")[1]
    assert "No such file" in read_until_error(tmp_path / "missing.warc")[1]
