"""The options of the tools that test for changes."""

from typing import Annotated

import typer

from hicdelta.differential import Adjustment, Method

TestMethod = Annotated[Method, typer.Option(help="Our test of counts, or DiffDomain as published.")]
Adjust = Annotated[Adjustment, typer.Option(case_sensitive=False, help="Adjustment for multiple tests.")]
Fdr = Annotated[float, typer.Option(min=0, max=1, help="The largest adjusted p-value to call.")]
MinEffect = Annotated[float, typer.Option(min=0, help="The test is that a change exceeds this, in log2.")]
Blocks = Annotated[list[str] | None, typer.Option(help="Each map's batch, in order, references first.")]
