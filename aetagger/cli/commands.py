"""The subcommands, with their summaries."""

# Each is imported only when it runs. The summaries let `--help` answer at once.
COMMANDS = {
    "tag": "Find drugs, events and more in reports.",
    "summarize": "Count events and find signals for each drug or vaccine.",
    "listing": "Write a line listing: one row for each report.",
    "train": "Train a tagger on labelled reports.",
    "train-coder": "Learn a coder from reports and their coded terms.",
    "evaluate": "Score a model against labelled reports.",
    "explain": "Show the features behind an entity or a label.",
    "distill": "Teach a CRF from a stronger model and unlabelled reports.",
    "pretrain": "Adapt a transformer to raw reports.",
    "ablate": "Measure what each feature group adds, by cross-validation.",
    "agreement": "Compare two annotators' labels.",
    "choose": "Choose the reports to label next.",
    "cohort": "Choose reports to annotate from VAERS files.",
    "split": "Split a corpus for training, validation and testing.",
    "stats": "Count what a labelled corpus holds.",
    "convert": "Move a labelled corpus between formats.",
    "data": "Download the public corpora.",
}
