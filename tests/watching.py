"""What the tests of watching a topic share."""

from crawler import jobs
from crawler.frontier.states import move
from crawler.models import Job
from crawler.pipeline.seeds import offer, urls_at

ON_TOPIC = (
    "<title>Urban wood at the sawmill</title><main><p>Urban wood comes from the trees of the urban forest. A small "
    "sawmill cuts each white ash into lumber, and a kiln dries it for some weeks before a joiner can use it.</p></main>"
)
OFF_TOPIC = (
    "<title>Bread</title><main><p>Good bread needs flour, water, salt and time. The baker folds the dough in the "
    "evening, leaves it in a cool room, and bakes it early on the next morning in a very hot oven.</p></main>"
)


def make_url(topic, address, state="waiting", reason="It is waiting its turn.", **fields):
    offer(topic, [address], reason, priority=0.5)
    move(topic, urls_at(topic, [address]), state, reason, **fields)
    return urls_at(topic, [address]).get()


def submit(client, page, data):
    """Post a form, run the job that it starts as a worker would, and give the page on which the curator ends."""
    reply = client.post(page, data)
    for pk in Job.objects.filter(state=Job.State.WAITING).values_list("pk", flat=True):
        jobs.run(pk)
    return client.get(reply.url, follow=True) if reply.status_code == 302 else reply


def fresh(row):
    return type(row).objects.get(pk=row.pk)
