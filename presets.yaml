# The choices that the page offers. Edit them, save, and reload the page.
#
# Write a number as 0.25, 1/4, 2.5e-1 or 25%, with a point and not a comma for decimals.
# Each list in prior, posterior and errors has one number per classifier. There can be any number of
# classifiers, as long as all those lists are equally long.

# Optional: a short name for each classifier, with no comma in it. Without names they are numbered.
# classifiers: [stump, tree, forest]

# The prior P: any weights that sum to 1, fixed without the data. The bound holds for a poor prior too.
prior: [1/3, 1/3, 1/3]

# Posteriors Q to choose from, each under the name that its button shows. The weights sum to 1.
posterior:
  Good: [0.8, 0.1, 0.1]
  Point: [1, 0, 0]
  Uniform: [1/3, 1/3, 1/3]
  Bad: [0.1, 0.1, 0.8]

# Training errors: the share of the examples that each classifier gets wrong, from 0 to 1.
errors:
  Mixed: [0, 0.1, 0.3]
  Close: [0.1, 0.12, 0.3]
  Perfect: [0, 0, 0]
  Wrong: [1, 1, 1]

# Sample sizes: whole numbers, with no separator for thousands.
n: [20, 50, 100, 200, 1000, 10000]

# Failure probabilities δ, each between 0 and 1.
delta: [0.1, 0.05, 0.01, 0.001]

# What the page opens on. Each must be one of the choices above.
start:
  posterior: Good
  errors: Mixed
  n: 100
  delta: 0.05
