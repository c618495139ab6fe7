"""The recipe for `cases.model`: the classifiers behind assertion, roles, links and facts."""
