"""The rule-free fold from events to state. A change of rules can never change a replay."""
