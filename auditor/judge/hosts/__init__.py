"""What each agent host does with a skill. The hosts are data, in rules/hosts/; this package applies them."""

from auditor.judge.hosts.profile import Host, chosen_hosts, load_hosts

__all__ = ["Host", "chosen_hosts", "load_hosts"]
