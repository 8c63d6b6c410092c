"""A situation report: what is new in a period, and what changed, as markdown or one page of HTML."""
