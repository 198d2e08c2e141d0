"""In every container that libsndfile reads, a file passes only if all its sound was compared."""

import ctypes
import math
import struct

import pytest
from support.needs import need

need("sox")

# libsndfile's codes: the container, the encoding and, in the top digit, the byte order.
CHUNKED = {
    "wav": 0x010002,
    "wav-8": 0x010005,
    "wav-ima": 0x010012,
    "wav-gsm": 0x010020,
    "rifx": 0x20010002,
    "wavex": 0x130003,
    "rf64": 0x220002,
    "w64": 0x0B0002,
    "aiff": 0x020002,
    "aifc": 0x020006,
    "aifc-gsm": 0x020020,
    "svx": 0x060002,
    "caf": 0x180002,
    "caf-alac": 0x180070,
}
TAGGABLE = {
    **CHUNKED,
    "au": 0x030002,
    "au-little": 0x10030002,
    "au-g721": 0x030030,
    "flac": 0x170002,
    "vorbis": 0x200060,
    "opus": 0x200064,
    "mp3": 0x230082,
}
WITH_LENGTH = {
    **TAGGABLE,
    "voc": 0x080002,
    "voc-8": 0x080005,
    "nist": 0x070002,
    "avr": 0x120002,
    "htk": 0x100002,
    "sds": 0x110002,
    "sds-24": 0x110003,
    "wve": 0x190011,
    "mat4": 0x0C0002,
    "mat4-big": 0x200C0007,
    "mat5": 0x0D0002,
    "mat5-big": 0x200D0006,
    "mpc2k": 0x210002,
}
FORMS = {
    **WITH_LENGTH,
    "ircam": 0x0A0002,
    "paf": 0x050002,
    "paf-24": 0x050003,
    "pvf": 0x0E0002,
    "xi": 0x0F0051,
}
ID3V1 = b"TAG" + b"a title".ljust(125, b"\0")
ID3V2 = b"ID3\4\0\0\0\0\1\0" + bytes(128)
APE = b"\4\0\0\0\0\0\0\0Title\0tone" + b"APETAGEX" + struct.pack("<4I8x", 2000, 50, 1, 0)
PASSED, DIFFERS, DAMAGED = ("pass", None), ("fail", "mismatch"), ("fail", "setup")


def tone(frames=4001, step=0.3):
    return [round(9000 * math.sin(step * i)) for i in range(frames)]


@pytest.fixture
def encode(tmp_path):
    library = ctypes.CDLL("libsndfile.so.1")
    library.sf_open.restype = ctypes.c_void_p

    def run(form, samples=tone(), rate=8000, channels=1):
        path = tmp_path / "encoded"
        info = ctypes.create_string_buffer(struct.pack("q5i", 0, rate, channels, FORMS[form], 0, 0))
        file = ctypes.c_void_p(library.sf_open(bytes(path), 0x20, info))
        assert file, form
        count = len(samples)
        library.sf_write_short(file, struct.pack(f"{count}h", *samples), ctypes.c_int64(count))
        library.sf_close(file)
        return path.read_bytes()

    return run


@pytest.fixture
def expect(project):
    """Each case is an output and its answer, or one file that is both."""

    def run(verdict, cases):
        for name, case in cases.items():
            output, answer = case if isinstance(case, tuple) else (case, case)
            project.write(f"{name}.made", output)
            project.write(f"{name}.snd", answer)
            project.write(f"{name}-audio.txt", f"cat {name}.made\t{name}.snd\n")
        tests = project.run(*(f"{name}-audio.txt" for name in cases)).report["tests"]
        assert len(tests) == len(cases)
        wrong = [test for test in tests if (test["status"], test["cause"] or None) != verdict]
        assert not wrong, "\n".join(f"{t['id']}: {t['status']} {t['message']}" for t in wrong)
        return {test["id"].partition("-audio")[0]: test["message"] for test in tests}

    return run


def patched(data, mark, offset, layout, value):
    """With another value in the field that lies so far after the mark."""
    data = bytearray(data)
    struct.pack_into(layout, data, data.index(mark) + offset, value)
    return bytes(data)


def from_sox(project, kind, target, *options):
    command = f"sox -R -n -r 8000 {' '.join(options)} -t {kind} {target} synth 0.0501 sine 440"
    done = project.command("sh", "-c", command + " | cat")
    return done.stdout if target == "-" else (project / target).read_bytes()


def test_a_whole_file_passes(encode, expect):
    expect(PASSED, {form: encode(form) for form in FORMS})


def test_a_whole_file_of_sox_passes(project, expect):
    kinds = "wav aiff aifc au caf w64 flac ogg voc sph sf paf 8svx avr htk pvf sds wve xi mat4 mat5"
    cases = {
        f"{kind}-{channels}": from_sox(project, kind, "made", f"-b 16 -c {channels}")
        for kind in kinds.split()
        for channels in (1, 2)
        if channels == 1 or kind not in ("htk", "sds", "xi")
    }
    expect(PASSED, cases)


def test_an_empty_sound_passes(encode, expect):
    unwritten = ("flac", "opus", "mp3")  # libsndfile makes no file that it can read
    expect(PASSED, {form: encode(form, []) for form in FORMS if form not in unwritten})


def test_a_stream_of_unknown_length_passes(project, encode, expect):
    cases = {
        f"{kind}-{bits}": (
            from_sox(project, kind, "-", f"-b {bits}"),
            from_sox(project, kind, "made", f"-b {bits}"),
        )
        for kind in ("wav", "aiff", "au", "flac", "sph")
        for bits in (16, 24)
        if (kind, bits) != ("sph", 24)
    }
    cases["all-ones"] = patched(encode("wav"), b"data", 4, "<I", 2**32 - 1), encode("wav")
    cases["w64"] = patched(encode("w64"), b"data", 16, "<Q", 2**63 - 1), encode("wav")
    expect(PASSED, cases)


def test_tags_and_padding_do_not_count(encode, expect):
    cases = {}
    for form in TAGGABLE:
        plain = encode(form)
        cases[f"{form}-tags"] = ID3V2 + plain + APE + ID3V1, plain
        if form != "flac":
            cases[f"{form}-zeros"] = plain + bytes(100), plain
    expect(PASSED, cases)


def test_chunks_after_the_sound_do_not_count(encode, expect):
    riff = b"LIST\4\0\0\0INFO" + b"id3 \3\0\0\0ID3\0" + b"cue \4\0\0\0\0\0\0\0"
    w64 = b"junk".ljust(16, b"\xf3") + struct.pack("<Q", 32) + b"a remark"
    chunks = dict.fromkeys(["wav", "wav-8", "wavex", "rf64"], riff)
    chunks |= dict.fromkeys(["rifx", "aiff", "svx"], b"ANNO\0\0\0\4text")
    chunks |= {"caf": b"free" + struct.pack(">Q", 3) + b"abc", "w64": bytes(6) + w64}
    cases = {form: (encode(form) + chunk, encode(form)) for form, chunk in chunks.items()}
    cases["unaligned"] = encode("wav-8")[:-1] + riff, encode("wav-8")
    expect(PASSED, cases)


def test_the_last_samples_count(encode, expect):
    other = tone()[:-3] + [-30000, 30000, -30000]
    expect(DIFFERS, {form: (encode(form, other), encode(form)) for form in FORMS})


def test_a_truncated_file_fails_against_its_copy(encode, expect):
    cases = {f"{form}-{cut}": encode(form)[:-cut] for form in WITH_LENGTH for cut in (2, 200)}
    cases |= {f"{form}-in-a-frame": encode(form)[:-3] for form in FORMS.keys() - WITH_LENGTH}
    cases["stream"] = patched(encode("wav"), b"data", 4, "<I", 2**32 - 1)[:-1]
    cases["xi"] = patched(encode("xi"), b"Extended", 298, "<I", 8002)[:-200]
    cases["rf64-large"] = patched(encode("rf64"), b"ds64", 16, "<Q", 3 * 2**30)
    for form, mark in [("vorbis", b"OggS"), ("opus", b"OggS"), ("mp3", b"\xff\xe3")]:
        whole = encode(form, tone(40000))
        cases[f"{form}-between-packets"] = whole[: whole.rindex(mark)]
    assert all("truncated" in message for message in expect(DAMAGED, cases).values())


def test_a_second_sound_is_never_overlooked(encode, expect):
    cases = {form: (encode(form) + encode(form, tone(step=0.7)), encode(form)) for form in FORMS}
    # The decoder is never asked for more than such a sound has.
    block = encode("flac", tone(65536))
    cases["flac-block"] = block + encode("flac"), block
    cases["mixed"] = encode("aiff") + encode("wav"), encode("aiff")
    cases["chunk"] = encode("wav") + b"data\2\0\0\0ab", encode("wav")
    expect(DIFFERS, cases)


def test_a_header_that_hides_sound_fails_against_its_copy(encode, expect):
    fields = {
        "wav": (b"data", 4, "<I", 0),
        "rifx": (b"data", 4, ">I", 0),
        "rf64": (b"ds64", 16, "<Q", 0),
        "w64": (b"data", 16, "<Q", 24),
        "aiff": (b"SSND", 4, ">I", 8),
        "svx": (b"BODY", 4, ">I", 0),
        "caf": (b"data", 4, ">Q", 4),
        "au": (b".snd", 8, ">I", 0),
        "sds": (b"\xf0", 10, "<H", 0),
        "mat4": (b"wavedata", -12, "<I", 0),
    }
    cases = {
        f"{form}-{size}": patched(encode(form), *field, empty + size)
        for form, (*field, empty) in fields.items()
        for size in (0, 100)
    }
    cases["silence"] = patched(encode("wav", [0] * 50), b"data", 4, "<I", 0)
    cases["aifc-gsm"] = patched(encode("aifc-gsm"), b"COMM", 10, ">I", 0)
    cases["flac"] = patched(encode("flac", tone(70000)), b"fLaC", 22, ">I", 65536)
    cases["mp3"] = patched(encode("mp3"), b"Xing", 8, ">I", 4)
    assert all("is damaged" in message for message in expect(DAMAGED, cases).values())


def test_an_ogg_file_must_be_one_stream_with_every_page(encode, expect):
    first, second = (
        [b"OggS" + page for page in encode("opus", tone(40000, step)).split(b"OggS")[1:]]
        for step in (0.3, 0.7)
    )
    cases = {
        "gap": b"".join(first[:3] + first[4:]),
        "multiplexed": b"".join(left + right for left, right in zip(first, second)),
    }
    assert all("next page" in message for message in expect(DAMAGED, cases).values())


def test_an_mp3_states_its_length_at_any_rate(encode, expect):
    whole = {
        f"{rate}-{channels}": encode("mp3", tone(8000), rate, channels)
        for rate in (11025, 22050, 44100, 48000)
        for channels in (1, 2)
    }
    expect(PASSED, whole)
    expect(DAMAGED, {name: patched(data, b"Xing", 8, ">I", 2) for name, data in whole.items()})


@pytest.mark.parametrize(
    "layer, samples, large, small", [(1, 384, 448, 32), (2, 1152, 1152, 96), (3, 1152, 960, 96)]
)
def test_mpeg_without_a_count_is_read_to_its_end(encode, expect, layer, samples, large, small):
    def silence(bit_rate_index, size):
        return bytes([0xFF, 0xF9 | (4 - layer) << 1, bit_rate_index << 4 | 4, 0xC0]).ljust(
            size, b"\0"
        )

    # A large first frame makes the decoder's guess at the length too short.
    stream = silence(14, large) + silence(1, small) * 19
    expect(PASSED, {"whole": (stream, encode("wav", [0] * 20 * samples, 48000))})
    expect(DAMAGED, {"cut": stream[:-5]})


def test_accept_refuses_damaged_output(project, encode, expect):
    whole = encode("vorbis")
    cases = {
        "cut": (whole[:-100], whole),
        "chained": (whole + whole, whole),
        "unfinished": (patched(encode("wav"), b"data", 4, "<I", 0), whole),
    }
    expect(DIFFERS, cases)
    assert project.assay("accept").code == 1
    assert all((project / f"{name}.snd").read_bytes() == whole for name in cases)
