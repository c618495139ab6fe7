"""Shows on a short run that pretraining lowers the loss on held-out VAERS reports.

Run `python -m benchmarks.pretraining [ENCODER]`. The default encoder comes with a trained head, so
the fall is adaptation to the reports, and not a new head's first steps.
"""

import sys
import time
from itertools import islice
from tempfile import TemporaryDirectory

from aetagger.distilling.pretraining import pretrain
from aetagger.formats.views.result_tables import Table
from resources.unlabelled import raw_reports

REPORTS, STEPS, BATCH_SIZE, WINDOW = 3000, 40, 4, 128


def main(encoder: str = "distilbert/distilbert-base-uncased") -> None:
    reports = list(islice(raw_reports(), REPORTS))
    start = time.process_time()
    with TemporaryDirectory() as folder:
        losses = pretrain(
            reports, folder, encoder=encoder, steps=STEPS, batch_size=BATCH_SIZE, window=WINDOW
        )
    steps, seconds = f"{STEPS} of {BATCH_SIZE} x {WINDOW}", round(time.process_time() - start)
    header = ["Encoder", "Reports", "Steps", "Loss before", "Loss after", "CPU seconds"]
    print(Table("", header, [[encoder, REPORTS, steps, *losses, seconds]]).render("markdown"))


if __name__ == "__main__":
    main(*sys.argv[1:])
