"""Shares many input files among workers, each of which reads and encodes its own.

The bytes, the messages and the counts are those of reading the files in turn.
"""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, groupby
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import BinaryIO, NamedTuple

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.inputs import Named, files_of, independent_inputs, read_all
from aetagger.formats.io.source import Options
from aetagger.parallel import map_batches
from aetagger.pipeline import in_batches

# Less input than this, in bytes on disk, is not worth starting processes for.
SMALLEST_INPUT = 3_000_000
_MOST_SHARES = 64
# With a larger part of the input in one share, the other workers would mostly wait for it.
_LARGEST_SHARE = 1 / 4

Encoder = Callable[[Sequence[Document]], bytes]


@dataclass(frozen=True, kw_only=True, eq=False)
class _Recording(Options):
    """Keeps what a worker would say, so that the parent can say it in turn."""

    messages: list[InputError | tuple[str, str]] = field(default_factory=list)

    def report(self, error: InputError) -> None:
        self.messages.append(InputError(str(error)))  # without the frames that it holds

    def say(self, name: str, choice: str) -> None:
        self.messages.append((name, choice))


class EncodedShare(NamedTuple):
    """A share's output, which waits in a file until its turn comes."""

    path: Path
    reports: int
    recording: _Recording

    def move_to(self, file: BinaryIO) -> None:
        """Append the output to `file`, and free its space."""
        with self.path.open("rb") as waiting:
            shutil.copyfileobj(waiting, file)
        self.path.unlink()


def share_out(paths: Sequence[Path], options: Options) -> list[Named]:
    """Cut the input into runs of files, or return none if one process had better read it."""
    trial = replace(options, losses=Counter())
    inputs = independent_inputs(paths, trial)
    sizes = [_size(Path(str(path))) for path, _ in inputs]
    total = sum(sizes)
    # A second file of one name would be read twice: see `_in_turn`.
    has_namesakes = len({id or path.name for path, id in inputs}) < len(inputs)
    if total < SMALLEST_INPUT or max(sizes) > total * _LARGEST_SHARE or has_namesakes:
        return []
    options.losses.update(trial.losses)
    numbers = (before * _MOST_SHARES // total for before in accumulate(sizes, initial=0))
    return [list(run) for _, run in groupby(inputs, lambda _: next(numbers))]


@contextmanager
def encoded_shares(
    encode: Encoder, shares: Sequence[Named], options: Options, jobs: int
) -> Iterator[Iterator[EncodedShare]]:
    """Give the shares' outputs in order. On leaving, the workers stop and their files go."""
    with TemporaryDirectory(prefix="aetagger-", ignore_cleanup_errors=True) as folder:
        blank = replace(options, on_error=None, default_ids=Counter())
        work = partial(_encode_share, encode, folder)
        with closing(map_batches(partial(work, blank), shares, jobs, slow=True)) as results:
            yield _in_turn(results, shares, options, work)


def _in_turn(
    results: Iterator[EncodedShare],
    shares: Sequence[Named],
    options: Options,
    encode_again: Callable[[Options, Named], EncodedShare],
) -> Iterator[EncodedShare]:
    for result, share in zip(results, shares, strict=True):
        # Archives may hold files of one name, whose reports' IDs depend on those before them.
        if not result.recording.default_ids.keys().isdisjoint(options.default_ids):
            result.path.unlink()
            result = encode_again(options, share)
        options.default_ids.update(result.recording.default_ids - options.default_ids)
        options.losses.update(result.recording.losses)
        for message in result.recording.messages:
            if isinstance(message, InputError):
                options.report(message)
            else:
                options.say(*message)
        yield result


def _encode_share(encode: Encoder, folder: str, options: Options, share: Named) -> EncodedShare:
    ids = options.default_ids.copy()
    recording = _Recording(**vars(replace(options, losses=Counter(), default_ids=ids)))
    reports = 0
    with NamedTemporaryFile(dir=folder, delete=False) as file:
        for batch in in_batches(read_all(share, recording)):
            file.write(encode(batch))
            reports += len(batch)
    return EncodedShare(Path(file.name), reports, recording)


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in files_of(path) if file.exists())
