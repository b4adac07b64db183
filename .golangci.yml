version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - lll
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    lll:
      line-length: 120
    depguard:
      # Imports run one way: main → tui → lobby → game → world, and keys is a leaf. docs/architecture.md has the graph.
      rules:
        world:
          files: ["**/world/**"]
          deny:
            - {pkg: infection/game, desc: world is the bottom layer}
            - {pkg: infection/lobby, desc: world is the bottom layer}
            - {pkg: infection/keys, desc: world is the bottom layer}
            - {pkg: infection/tui, desc: world is the bottom layer}
        game:
          files: ["**/game/**"]
          deny:
            - {pkg: infection/lobby, desc: game imports only world}
            - {pkg: infection/keys, desc: game imports only world}
            - {pkg: infection/tui, desc: game imports only world}
        deterministic:
          files:
            - "**/world/**"
            - "**/game/*.go"
            - "**/game/sim/**"
            - "**/game/bot/**"
            - "!$test"
            - "!**/world/schematest/**"
          deny:
            - {pkg: time$, desc: the simulation counts ticks}
            - {pkg: os$, desc: the simulation does no I/O}
            - {pkg: math/rand, desc: use the seeded world.Rand}
        simulation-state:
          files: ["**/tui/**", "**/game/bot/**", "**/game/replay/**", "!$test"]
          deny:
            - {pkg: infection/game/sim, desc: "screens, bots and replays read a game.View or a game.Snapshot"}
            - {pkg: infection/game/selfplay, desc: selfplay.Match exposes the simulation's state}
        keys:
          files: ["**/keys/**"]
          deny:
            - {pkg: infection/world, desc: keys is a leaf}
            - {pkg: infection/game, desc: keys is a leaf}
            - {pkg: infection/lobby, desc: keys is a leaf}
            - {pkg: infection/tui, desc: keys is a leaf}
        lobby:
          files: ["**/lobby/**"]
          deny:
            - {pkg: infection/tui, desc: lobby lies below tui}
        lobby-parts:
          files:
            - "**/lobby/room/**"
            - "**/lobby/account/**"
            - "**/lobby/playback/**"
            - "**/lobby/store/**"
            - "**/lobby/progress/**"
            - "**/lobby/internal/**"
            - "!$test"
          deny:
            - {pkg: infection/lobby$, desc: "lobby imports its parts; a room calls back through room.Registry"}
            - {pkg: infection/lobby/admin, desc: admin lies above lobby}
        cluster:
          files: ["**/lobby/**", "**/tui/**", "!**/lobby/cluster/**", "!**/lobby/lobbytest/**", "!$test"]
          deny:
            - {pkg: infection/lobby/cluster$, desc: "use the lobby.Cluster interface; main.go passes the implementation"}
        process:
          files: ["**/tui/**", "!$test"]
          deny:
            - {pkg: infection/lobby/config, desc: only main.go wires the process}
            - {pkg: infection/lobby/datadir, desc: only main.go wires the process}
            - {pkg: infection/lobby/monitoring, desc: only main.go wires the process}
        screens:
          files: ["**/tui/**", "!**/tui/sshd/**", "!**/tui/relay/**", "!**/tui/e2e/**"]
          deny:
            - {pkg: infection/tui/sshd, desc: "screens use a terminal, not SSH"}
            - {pkg: charm.land/ssh, desc: "screens use a terminal, not SSH"}
            - {pkg: charm.land/wish, desc: "screens use a terminal, not SSH"}
        rendering:
          files:
            - "**/tui/match/**"
            - "**/tui/hud/**"
            - "**/tui/modeui/**"
            - "**/tui/tutorial/**"
            - "**/tui/scene/**"
            - "**/tui/palette/**"
            - "**/tui/nav/**"
            - "**/tui/ui/**"
            - "**/tui/console/**"
            - "**/tui/term/**"
            - "**/tui/input/**"
          deny:
            - {pkg: infection/lobby, desc: only the session model and its pages use the lobby}
            - {pkg: infection/tui/pages, desc: pages lie above rendering and navigation}
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [lll]
        source: '`(name|cmd|help|embed|arg|default):"' # a kong struct tag cannot be wrapped
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
