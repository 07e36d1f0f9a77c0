# Set the repository variable SWEMU_REPOSITORY to the address that you cloned swemu from.
name: check
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install swemu
        env:
          SWEMU_REPOSITORY: ${{ vars.SWEMU_REPOSITORY }}
        run: |
          git clone --depth 1 "${SWEMU_REPOSITORY:?set this repository variable}" "$RUNNER_TEMP/swemu"
          "$RUNNER_TEMP/swemu/dev" package
          sudo apt-get install -y "$RUNNER_TEMP"/swemu/build/swemu_*.deb
      - run: swemu run make
      - run: swemu check --timeout 600 make test
      - run: swemu check --timeout 600 sh job.sh
