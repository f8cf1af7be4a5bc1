# A group's name is a target. If a rule has that name already, the target is group_NAME.
for _group in _perceptron.replication_groups:

    rule:
        """The figures of one group of the replication."""
        name:
            f"group_{_group}" if rules.has(_group) else _group
        input:
            _perceptron.group(_group),


for _group in _perceptron.own_groups:
    _name = f"group_{_group}" if rules.has(_group) else _group

    rule:
        """The figures of a group of your own, and their gallery."""
        name:
            _name
        input:
            _perceptron.group(_group),
            lambda wildcards, group=_group: _perceptron.inputs(f"{group}/README"),
        output:
            update(f"figures/{_group}/README.md"),
            update(f"figures/{_group}/README.json"),
        log:
            f"results/logs/galleries/{_group}.log",
        localrule: True
        params:
            page=f"{_group}/README",
            digest=lambda wildcards, group=_group: _perceptron.digest(f"{group}/README"),
        run:
            _perceptron.update(params.page, log)

    _perceptron.run_in_threads(getattr(rules, _name))
