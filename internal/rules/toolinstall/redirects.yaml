# URLs that answer with a redirect to where the file is stored. Each pattern is
# a regular expression for the start of what follows https://.
- pattern: github\.com/[^/]+/[^/]+/releases/(download|latest/download)/
  source: https://docs.github.com/en/repositories/releasing-projects-on-github/linking-to-releases
- pattern: github\.com/[^/]+/[^/]+/(archive|raw|tarball|zipball)/
  source: https://docs.github.com/en/repositories/working-with-files/using-files/downloading-source-code-archives
- pattern: gitlab\.com/.+/-/releases/[^/]+/downloads/
  source: https://docs.gitlab.com/user/project/releases/release_fields/#permanent-links-to-release-assets
- pattern: (downloads\.sourceforge\.net/|sourceforge\.net/projects/.+/download$)
  source: https://sourceforge.net/p/forge/documentation/Downloading%20files%20via%20the%20command%20line/
- pattern: updates\.jenkins\.io/(latest|download)/
  source: https://github.com/jenkins-infra/update-center2/blob/master/site/LAYOUT.md
- pattern: (aka\.ms|bit\.ly|git\.io)/
  source: https://en.wikipedia.org/wiki/URL_shortening
