import pytest

from toolwire.jsonio.events import EventSplitter

STREAM = b": hi\r\n\r\ndata: a\r\ndata:b\r\n\r\nid: 1\rdata\rdata:  c\r\r\ndatum: x\ndata: d\n\ndata: e"


@pytest.mark.parametrize("size", [1, 2, 3, 5, len(STREAM)])
def test_chunks_of_any_size_give_the_same_data_and_lose_no_byte(size):
    splitter = EventSplitter()
    events = [event for at in range(0, len(STREAM), size) for event in splitter.feed(STREAM[at : at + size])]
    events.append(splitter.finish())
    assert b"".join(events) == STREAM
    assert list(filter(None, map(EventSplitter.data, events))) == [b"a\nb", b"\n c", b"d", b"e"]


def test_new_data_leaves_the_other_lines_alone():
    assert (
        EventSplitter.with_data(b"event: x\rdata:1\nid: 2\rdata: 3\n\n", b"4")
        == b"event: x\rdata: 4\nid: 2\n\n"
    )
