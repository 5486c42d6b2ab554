"""Every file that Gunbai reads or writes: scenarios, rulesets, maps, characters and pictures."""
