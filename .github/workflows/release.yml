name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  kiosk:
    strategy:
      matrix:
        # The program runs on no older a Linux than it was built on.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable
      - run: npm run kiosk
      # An artifact would lose the program's permission to run, which tar keeps.
      - run: tar -czf "undertone-kiosk-$RUNNER_OS-$RUNNER_ARCH.tar.gz" kiosk
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: undertone-kiosk-*.tar.gz

  publish:
    needs: kiosk
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./*.tar.gz --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
