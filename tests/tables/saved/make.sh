#!/bin/sh
# Writes the tables in this folder with R 4 and LibreOffice Calc. The tests read the files, not these programs.
set -e
cd "$(dirname "$0")"
Rscript -e '
predictions <- data.frame(
  split = c("train", "test", "test", "test", "test", "test"),
  label = factor(c("cat", "cat", "dog", "sea lion", "dog", NA)),
  tree = c("cat", "cat", "cat", "sea lion", "dog", NA),
  forest = c("cat", "dog", "dog", "sea lion", "dog", NA))
losses <- data.frame(tree = c(0.25, 1e-05, NaN, 1), forest = c(0.5, 0, NaN, 0.75))
for (kind in c("predictions", "losses")) {
  write.csv(get(kind), paste0(kind, "-r-write.csv"))
  write.csv2(get(kind), paste0(kind, "-r-write.csv2"))
  write.table(get(kind), paste0(kind, "-r-write.table"))
}'
work=$(mktemp -d)
printf '%s\n' split,label,tree,forest train,cat,cat,cat test,cat,cat,dog test,dog,cat,dog \
  'test,sea lion,sea lion,sea lion' test,dog,dog,dog 'test,=NA(),=1/0,=SQRT(-1)' >"$work/predictions-calc.csv"
printf '%s\n' tree,forest '=1/4,50%' 0.00001,0 '=NA(),=1/0' 1,0.75 >"$work/losses-calc.csv"
soffice --headless --infilter=CSV:44,34,76,1,,1033,false,true,false,false,false,0,true --convert-to ods --outdir "$work" "$work"/*.csv
soffice --headless --convert-to csv "$work"/*.ods
soffice --headless --convert-to 'tsv:Text - txt - csv (StarCalc):9,34,65535,1,,0,true' "$work"/*.ods
