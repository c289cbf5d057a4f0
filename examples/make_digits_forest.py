"""Make the table that the app's "Load the example" opens: a random forest's held-out predictions.

The data is the test part of "Optical Recognition of Handwritten Digits" by E. Alpaydin and C. Kaynak
(UCI Machine Learning Repository, 1998, CC BY 4.0), as scikit-learn ships it.
"""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split

X, y = load_digits(return_X_y=True)
X_train, X_held, y_train, y_held = train_test_split(X, y, test_size=0.5, random_state=0, stratify=y)
forest = RandomForestClassifier(n_estimators=50, random_state=0).fit(X_train, y_train)

# A member predicts an index into forest.classes_, not the class itself.
columns = [forest.classes_[tree.predict(X_held).astype(int)] for tree in forest.estimators_]
header = ",".join(["label", *(f"tree_{number}" for number in range(1, len(columns) + 1))])
out = Path(__file__).parents[1] / "pacbayes" / "formats" / "digits_forest.csv"
np.savetxt(out, np.column_stack([y_held, *columns]), fmt="%d", delimiter=",", header=header, comments="")
