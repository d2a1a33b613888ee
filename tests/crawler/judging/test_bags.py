from collections import Counter
from io import BytesIO

import pytest

from crawler.judging.learned import vocabulary
from crawler.judging.learned.bag_file import store_bag
from crawler.judging.learned.features import DocumentWords

TEXTS = ("oak and ash boards", "", "ash borers in 2019", "oak", "the", "kilns dry oak boards", "zebra finches")
BAGS = [DocumentWords("", text).bag for text in TEXTS]


def contents(bag):
    return bag.features.tolist(), bag.weights.tolist()


def test_a_stored_bag_reads_back_as_it_was_though_others_are_read_and_stored_between():
    file, stored = BytesIO(), []
    for bag in BAGS:
        stored.append(store_bag(bag, file))
        assert contents(stored[0]) == contents(BAGS[0])

    assert list(map(contents, stored)) == list(map(contents, BAGS))


@pytest.mark.parametrize("at_once", [1, 3, 100])
@pytest.mark.parametrize("bags", [BAGS, []])
def test_documents_are_counted_alike_however_many_are_taken_at_once(monkeypatch, at_once, bags):
    monkeypatch.setattr(vocabulary, "BAGS_AT_ONCE", at_once)
    expected = Counter(feature for bag in bags for feature in bag.features.tolist())

    features, documents = vocabulary.count_documents(bags)

    assert list(zip(features.tolist(), documents.tolist(), strict=True)) == sorted(expected.items())
