# How a plain call of one downloader becomes a call of the other.
#
#   program    The other downloader, with the options that make it act alike.
#   options    What each single option becomes. One that becomes "" is left out; any other has no translation.
#   tuning     The options that are left out together with their value.
#   outputs    The options that say where the file goes.
#   byDefault  What the other downloader needs when there is none of those.

curl:
  source: https://manpages.debian.org/bookworm/curl/curl.1.en.html
  program: [wget, "-q"]
  options:
    "-f": ""
    "--fail": ""
    "-s": ""
    "--silent": ""
    "-S": ""
    "--show-error": ""
    "-L": ""
    "--location": ""
    "-O": ""
    "-o": "-O"
    "--output": "-O"
    "-k": "--no-check-certificate"
    "--insecure": "--no-check-certificate"
    "-H": "--header"
  tuning: ["--retry", "--retry-delay", "--retry-max-time", "--connect-timeout", "--max-time", "-m"]
  outputs: ["-o", "-O", "--output"]
  byDefault: ["-O", "-"]

wget:
  source: https://manpages.debian.org/bookworm/wget/wget.1.en.html
  program: [curl, "-fsSL"]
  options: {"-q": "", "--quiet": "", "-O": "-o", "-O-": "", "--no-check-certificate": "-k", "--header": "-H"}
  outputs: ["-O", "-O-"]
  byDefault: ["-O"]
