"""The figures that Du et al. 2021 published for the GBS corpus. Scores are means of ten runs."""

LABELS = (
    "investigation",
    "nervous_AE",
    "other_AE",
    "procedure",
    "social_circumstance",
    "temporal_expression",
)

# Table 2, as train, validation, test, total and distinct.
CORPUS = {
    "investigation": (148, 29, 59, 236, 159),
    "nervous_AE": (406, 83, 162, 651, 418),
    "other_AE": (301, 62, 167, 530, 373),
    "procedure": (338, 57, 126, 521, 220),
    "social_circumstance": (20, 4, 4, 28, 28),
    "temporal_expression": (371, 48, 127, 546, 512),
    "Reports": (63, 9, 19, 91, None),
    "Sentences": (603, 126, 286, 1015, None),
    "Tokens": (11196, 2097, 5145, 18438, None),
    "Characters per report": (847, 1090, 1291, None, None),
}

# Table 3: F1 for each of LABELS, then the micro average.
EXACT = {
    "CRF": (0.4272, 0.5935, 0.5352, 0.7013, 0.0, 0.6344, 0.5919),
    "LSTM": (0.4655, 0.6193, 0.5627, 0.6839, 0.0, 0.6590, 0.6099),
    "BERT base": (0.3896, 0.5778, 0.5317, 0.6938, 0.0, 0.7577, 0.5985),
    "BERT large": (0.4550, 0.6131, 0.5982, 0.7262, 0.0354, 0.7689, 0.6398),
    "BioBERT base": (0.4903, 0.6146, 0.5670, 0.7179, 0.0348, 0.7527, 0.6333),
    "BioBERT large": (0.5106, 0.6653, 0.6201, 0.7852, 0.1792, 0.7821, 0.6783),
    "MIMIC BERT base": (0.4763, 0.5702, 0.5682, 0.7047, 0.0, 0.7293, 0.6138),
    "MIMIC BERT large": (0.4672, 0.5624, 0.5897, 0.7363, 0.0200, 0.7416, 0.6220),
    "VAERS BERT base": (0.5115, 0.6268, 0.5575, 0.7294, 0.1158, 0.7517, 0.6396),
    "VAERS BERT large": (0.5418, 0.6518, 0.6249, 0.7649, 0.0167, 0.7702, 0.6735),
    "Ensemble": (0.5347, 0.6596, 0.6331, 0.7806, 0.1674, 0.7832, 0.6802),
}

# Table 4 is printed one column to the left of its headings, as the paper's abstract and text show.
# It is put right here, which leaves no figures for the CRF.
LENIENT = {
    "LSTM": (0.6061, 0.7480, 0.6536, 0.7446, 0.0, 0.7274, 0.7061),
    "BERT base": (0.5844, 0.7541, 0.7341, 0.7539, 0.2959, 0.8469, 0.7455),
    "BERT large": (0.6406, 0.7814, 0.7788, 0.7776, 0.3622, 0.8645, 0.7775),
    "BioBERT base": (0.6905, 0.7948, 0.7538, 0.7668, 0.3154, 0.8661, 0.7794),
    "BioBERT large": (0.6792, 0.8180, 0.7928, 0.8284, 0.3658, 0.8795, 0.8064),
    "MIMIC BERT base": (0.6927, 0.7643, 0.7575, 0.7715, 0.4110, 0.8566, 0.7728),
    "MIMIC BERT large": (0.6712, 0.7605, 0.7510, 0.7980, 0.3997, 0.8587, 0.7722),
    "VAERS BERT base": (0.7114, 0.7939, 0.7525, 0.7751, 0.4578, 0.8685, 0.7848),
    "VAERS BERT large": (0.7304, 0.8070, 0.8048, 0.8164, 0.3598, 0.8928, 0.8137),
    "Ensemble": (0.6870, 0.8195, 0.7975, 0.8269, 0.3557, 0.8804, 0.8078),
}

# Table 6, for the ensemble: boundary, false positive, false negative and wrong type, each out of.
ERRORS = {
    "investigation": ((9.9, 59), (34.1, 83.9), (10.9, 59), (4.5, 59)),
    "nervous_AE": ((27.5, 162), (53.5, 205.6), (13.3, 162), (20.1, 162)),
    "other_AE": ((26.3, 167), (49.3, 198.2), (25.1, 167), (29.6, 167)),
    "procedure": ((6.2, 126), (30.9, 141.5), (15.4, 126), (8.6, 126)),
    "social_circumstance": ((1.1, 4), (8.7, 11.5), (1.8, 4), (2.5, 4)),
    "temporal_expression": ((12.4, 127), (20, 136.3), (11.5, 127), (1.5, 127)),
}
