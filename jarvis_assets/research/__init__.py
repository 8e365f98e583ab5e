"""Company and industry research: plan, collect, analyse, falsify, refine, report."""
