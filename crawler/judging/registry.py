"""The one place where a topic's kind picks its judge."""

from crawler.judging.assessment import Judge, TopicConfig
from crawler.judging.documents import DocumentJudge


def judge_for(profile: TopicConfig) -> Judge:
    if profile.kind == "webcams":
        from crawler.judging.webcams.judge import WebcamJudge

        return WebcamJudge(profile)
    return DocumentJudge(profile)
