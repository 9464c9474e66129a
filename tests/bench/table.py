"""One line for each figure."""


def row(what, ours, unit="", peer=None, against="", at_most=None):
    """The target at_most applies to the ratio if there is a peer, or else to the figure itself."""
    figure = ours if peer is None else ours / peer
    line = f"  {what:<54}{ours:>9.4g} {unit:<8}"
    if peer is not None:
        line += f"{against} {peer:.4g}, ratio {figure:.2f}  "
    if at_most is not None:
        line += f"target {at_most:g}: {'met' if figure <= at_most else 'MISSED'}"
    print(line.rstrip(), flush=True)
