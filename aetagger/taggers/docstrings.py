"""Parts of a docstring that several taggers share. A line such as `%(common)s` stands for one."""

from inspect import cleandoc

_PARTS = {
    "features": """
        features : str, FeatureGroup or a list of them, default "all"
            Names of built-in feature groups, and groups of your own.
        """,
    "backend": """
        backend : str, default "embedded"
            Where concepts and syntax come from, such as "umls:INDEX" or "scispacy:PIPELINE".
        """,
    "types": """
        types : dict or "learned", optional
            A map from UMLS semantic types to labels, or "learned" to take it from the training
            data. By default it is the FAERS paper's if the data has both its labels, else learned.
        """,
    "common": """
        min_score : float, default 0
            Entities that score lower are left out.
        steps : list of str or callable, default: all the built-in steps
            What follows tagging: any of "assertion", "coding", "links", "timeline" and "facts",
            and functions of a CaseBatch.
        terminology : path, optional
            A file or folder to code against, in place of the embedded terminology.
        cues : path, optional
            A cue file, in place of the shipped cues.
        n_jobs : int, default 1
            How many workers `predict` may use; -1 is one for each core.
        drop_lone_times : bool, optional
            Whether to drop a time with no other entity in its sentence, as the GBS corpus's
            guideline asks. By default, only if the training data does so.
        label_scheme : dict, optional
            What labels with unusual names mean, such as {"Arznei": "drug"}. The model saves it.
        lexicon : path or dict, optional
            Phrases to tag whatever the model says: a table with the columns term and label, or a
            dict from term to label. The label "O" means never.
        coder : path or ReportCoder, optional
            A coder file, or a fitted coder. Each report then gets its `terms`.
        """,
    "attributes": """
        labels_ : tuple of str
            The model's labels, sorted.
        survey_ : CorpusCheck
            After `fit`, how many gold spans there were, and how many it dropped, moved or split.
        """,
}


def with_shared_parts(docstring: str) -> str:
    """Return a docstring with its shared parts written out."""
    docstring = cleandoc(docstring)
    for name, part in _PARTS.items():
        docstring = docstring.replace(f"%({name})s", cleandoc(part))
    return docstring
