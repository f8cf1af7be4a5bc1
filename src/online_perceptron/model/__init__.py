"""The teacher, the rules and the experiment. Plain Python, which knows neither engine."""
