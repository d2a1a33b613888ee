"""The job that sends a topic's queries to the search services."""

from crawler import jobs
from crawler.models import Job


def search_for_seeds(job: Job, chosen: list[int]) -> jobs.Result:
    """Send the chosen queries, or all of them."""
    from crawler.discovery.queries import longest_unasked_first, run_queries, services

    topic = jobs.topic_of(job)
    if not services(topic):
        raise jobs.JobFailed("No search service is set. Run the queries yourself, and paste the results.")
    queries = [query for query in longest_unasked_first(topic) if query.pk in chosen or not chosen]
    searched = run_queries(
        topic, queries, lambda done, text: jobs.report(job, done, len(queries), f"Asking for {text}")
    )
    return {"summary": str(searched), "problems": searched.problems}
