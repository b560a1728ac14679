import gzip
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.web.compression import inflate

PACKERS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
]


def unpacked(packed, coding, size):
    return b"".join(inflate((packed[i : i + size] for i in range(0, len(packed), size)), coding))


@given(st.binary(), st.sampled_from([1, 50_000]), st.sampled_from(PACKERS), st.integers(1, 4000))
def test_a_whole_stream_is_read_in_any_pieces_and_no_shorter_one_is(data, times, packer, size):
    coding, pack = packer
    packed = pack(data * times)
    assert (
        unpacked(packed, coding, size) == unpacked(packed + b"\r\nx", coding, size) == data * times
    )
    with pytest.raises(EOFError):
        unpacked(packed[: 1 + size % (len(packed) - 1)], coding, size)


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_every_member_of_a_gzip_file_counts(size):
    first, second = gzip.compress(b"one"), gzip.compress(b"two")
    assert unpacked(first + second, "gzip", size) == b"onetwo"
    for end in range(1, len(second)):
        with pytest.raises(EOFError):
            unpacked(first + second[:end], "gzip", size)
