# Every key of version 1.
version: 1
max-overlap: 0.8
min-shared: 6
max-spread: 1
exclude: [skills/draft]
imported: ["skills/up-*"]
platform: ["flag:--ours"]
identity: ["flag:--??"]
allow:
  - rule: copy
    members: [fork-a, skills/fork-b]
    reason: Each team keeps its own.
