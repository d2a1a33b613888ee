"""Makes the judge that a topic's kind names."""

from pkgutil import resolve_name

from canon.kinds import KINDS
from crawler.judging.assessment import Judge, TopicConfig


def judge_for(profile: TopicConfig) -> Judge:
    judge: Judge = resolve_name(KINDS[profile.kind].judge)(profile)
    return judge
