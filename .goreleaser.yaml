version: 2
project_name: infection

# The default ends in the commit's hash, by which apt would take half of all upgrades for downgrades.
snapshot:
  version_template: "{{ incpatch .Version }}-snapshot.{{ .CommitTimestamp }}.{{ .ShortCommit }}"

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, "docs/*"]

nfpms:
  - formats: [deb]
    maintainer: The Infection project
    section: games
    description: |-
      Multiplayer block-world game that is played over SSH
      Humans dig and build against a growing virus. Players need only an SSH client.
    contents:
      - src: .packaging/infection.service
        dst: /usr/lib/systemd/system/infection.service
      - src: .packaging/infection.env
        dst: /etc/infection/infection.env
        type: config|noreplace
        file_info: {mode: 0600} # it may hold a database's password
      - src: .packaging/admins
        dst: /etc/infection/admins
        type: config|noreplace
      - src: docs/*.md
        dst: /usr/share/doc/infection/
    scripts:
      postinstall: .packaging/postinst
      preremove: .packaging/prerm

changelog:
  disable: true
