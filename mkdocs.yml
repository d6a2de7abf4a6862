site_name: mlconform
site_description: A mathematical specification of classical supervised learning that can be run
docs_dir: !ENV [DOCS_DIR, docs]
use_directory_urls: false
exclude_docs: |
  /build.sh
  /package*.json
  /scripts/
  /vendoring/

theme:
  name: material
  variant: classic # Zensical reads this, and then looks like Material.
  font: false
  icon: { logo: material/check-decagram-outline }
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - navigation.tabs
    - navigation.top
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: blue grey
      accent: blue
      toggle: { icon: material/weather-night, name: Switch to the dark theme }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: blue grey
      accent: blue
      toggle: { icon: material/weather-sunny, name: Switch to the light theme }

plugins: [search, offline]

extra:
  generator: false
  # Without this entry, the offline plugin loads the same script from a CDN.
  polyfills: [assets/vendor/iframe-worker.js]

extra_css: [assets/vendor/katex/katex.min.css, assets/site.css, assets/exercises.css]
extra_javascript: [assets/vendor/katex/katex.min.js, assets/site.js, assets/search.js]

validation:
  anchors: warn
  unrecognized_links: warn

markdown_extensions:
  - mlconform.site.extension
  - admonition
  - attr_list
  - md_in_html
  - tables
  - toc: { permalink: true, toc_depth: 3 }
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences

nav:
  - Home: index.md
  - Read:
      - spec/index.md
      - Foundations:
          - spec/learning.md
          - spec/notation.md
          - spec/odds.md
          - spec/entropy.md
          - spec/information_gain.md
          - spec/losses.md
      - Fitting and measuring:
          - spec/regression.md
          - spec/metrics.md
          - spec/generalisation.md
      - Linear models:
          - spec/linear_classifiers.md
          - spec/optimisation.md
          - spec/sparse.md
          - spec/logistic_regression.md
          - spec/multiclass.md
          - spec/generative.md
          - spec/poisson_regression.md
          - spec/svm.md
      - Curved boundaries:
          - spec/kernels.md
          - spec/neighbours.md
          - spec/networks.md
      - Trees and ensembles:
          - spec/trees.md
          - spec/forests.md
          - spec/boosting.md
      - Looking back:
          - spec/comparison.md
          - misconceptions.md
  - Practise:
      - exercises.md
      - playground.md
  - Run:
      - guide/tutorial.md
      - guide/scan.md
      - guide/audit.md
      - guide/ci.md
      - guide/laws.md
      - reference/commands.md
      - reference/targets.md
      - reference/bindings.md
      - reference/python.md
      - reference/protocol.md
      - reference/formats.md
  - Libraries:
      - libraries/index.md
      - libraries/conventions.md
      - libraries/defaults.md
      - Each library:
          - libraries/sklearn.md
          - libraries/scipy.md
          - libraries/statsmodels.md
          - libraries/xgboost.md
          - libraries/lightgbm.md
          - libraries/torch.md
          - libraries/mlpack.md
          - libraries/river.md
          - libraries/mljs.md
          - libraries/r.md
  - Look up:
      - reference/operations.md
      - reference/requirements.md
      - reference/pitfalls.md
      - reference/input_checks.md
      - reference/laws.md
      - reference/notation.md
      - reference/glossary.md
      - reference/untested.md
  - Project:
      - measurements.md
      - architecture.md
      - contributing.md
      - writing.md
