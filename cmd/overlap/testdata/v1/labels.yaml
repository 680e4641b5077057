version: 1
labels:
  - left: skills/one
    right: skills/two
    label: distinct
    reason: Each ships alone.
    by: maintainers
    saw: [165cfdb3d7c667822c7ffb3703ef64e9-76e313ada6ef4ccddec599eeb6266488-100-0, 165cfdb3d7c667822c7ffb3703ef64e9-0101195177c86847984673793817cbd8-100-0]
  - left: skills/one
    right: skills/fork-a
    label: duplicate
    by: judge
    saw: [165cfdb3d7c667822c7ffb3703ef64e9-76e313ada6ef4ccddec599eeb6266488-0-0, ed7d638c984b2d96c4b0a1597c062ece-860caaa00ac6cc5bd8d83a484ffc09d0-0-0]
