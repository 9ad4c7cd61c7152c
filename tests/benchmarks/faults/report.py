"""Prints the benchmark's figures from its records."""

from collections import Counter, defaultdict

import numpy as np

from .cases import FAULT_KINDS, RIGHT_KINDS, Case
from .judging import CAUGHT, is_praised, lies_across_picture, main_hold, outcome
from .rows import is_rest

_HINTS = {"unhinted": "with no hint", "hinted": "with the pose given"}
_TITLES = {
    "depth": "Faults with depth",
    "colour": "Faults without depth",
    "right-depth": "Right forms with depth",
    "right-colour": "Right forms without depth",
    "range": "Half range against full, with depth",
}


def print_report(records, show_caught=False):
    for kind, title in _TITLES.items():
        kept = [record for record in records if record["case"]["kind"] == kind]
        for hint, words in _HINTS.items() if kept else ():
            results = [(Case(**record["case"]), main_hold(record[hint])) for record in kept]
            print(f"\n{title}, {words}")
            if kind in FAULT_KINDS:
                _print_faults(results, show_caught)
            elif kind in RIGHT_KINDS:
                _print_right_forms(results)
            else:
                _print_range_costs(results)


def _print_faults(results, show_caught):
    visible = [(case, hold) for case, hold in results if case.has_depth or lies_across_picture(case.row)]
    if not results[0][0].has_depth:
        print("  Only the rows that lie across the picture count as caught or missed.")
    for label, counts in (("all rows", lambda _: True), ("rests aside", lambda case: not is_rest(case.slug))):
        caught = [(case.row.harm, outcome(case, hold) == CAUGHT) for case, hold in visible if counts(case)]
        print(
            f"  {label}: caught {_share(hit for _, hit in caught)};"
            f" joint rows {_share(hit for harm, hit in caught if harm == 'joint')};"
            f" well aligned {_share(is_praised(hold) for case, hold in results if counts(case))}"
        )
    tally = Counter(outcome(case, hold) for case, hold in visible)
    print("  " + ", ".join(f"{what} {count}" for what, count in tally.most_common()))
    for case, hold in sorted(results, key=lambda result: result[0].row.name):
        what = outcome(case, hold) if (case, hold) in visible else "out of the picture's plane"
        if is_praised(hold) or (show_caught if what == CAUGHT else (case, hold) in visible):
            limb = f", {case.faulty_side}" if case.faulty_side else ""
            print(f"    {case.row.name} ({case.row.harm}{limb}, size {case.size:.0f}): {what}; {_describe(hold)}")


def _print_right_forms(results):
    holds = [hold or {} for _, hold in results]
    named = (bool(hold) and hold["pose"] in (case.slug, case.shown_slug) for case, hold in results)
    print(
        f"  drew a cue {_share(bool(hold.get('cues')) for hold in holds)}; named rightly {_share(named)};"
        f" graded {_share(hold.get('score') is not None for hold in holds)};"
        f" well aligned {_share(is_praised(hold) for _, hold in results)}"
    )
    for case, hold in sorted(results, key=lambda result: result[0].form.name):
        if hold and hold["cues"]:
            print(f"    {case.form.name}: {_describe(hold)}")


def _print_range_costs(results):
    scores, costs = defaultdict(dict), defaultdict(list)
    for case, hold in results:
        scores[case.slug, tuple(case.seed)][case.ease > 0] = (
            hold["score"] if hold and hold["pose"] == case.slug else None
        )
    for (slug, _), pair in scores.items():
        if None not in pair.values():
            costs[slug].append(pair[False] - pair[True])
    every = [cost for each in costs.values() for cost in each]
    print(f"  both graded in {len(every)} of {len(scores)} pairs")
    if every:
        print(f"  points lost: mean {np.mean(every):.1f}, worst {max(every):.1f}")
    for slug, each in sorted(costs.items(), key=lambda item: -np.mean(item[1])):
        print(f"    {slug}: mean {np.mean(each):.1f}, worst {max(each):.1f}")


def _share(flags):
    flags = list(flags)
    return f"{np.mean(flags):.1%} ({sum(flags)} of {len(flags)})" if flags else "none tried"


def _describe(hold):
    if hold is None:
        return "no hold"
    cues = "".join(f', "{cue["text"]}" lighting {" ".join(cue["joints"])}' for cue in hold["cues"][:1])
    return f"{hold['pose'] or 'no pose'}, score {hold['score']}, {hold['verdict']}{cues}"
