# Every word of the figure, live and still. An author's `labels` replaces any of them by its key.
#
# {x} stands for a value, or else for the word with the key x. The languages other than English are
# model-translated. Numbers keep their decimal point in all of them, as everywhere else in pacbayes.

# Formulas and symbols, which all languages share.
shared:
  loss_symbol: q̂
  curve: kl({loss_symbol}‖p)
  step_gibbs_loss: "{loss_symbol} = Σ {posterior} × {errors}"
  step_kl_divergence: KL = Σ {posterior} × ln({posterior}/{prior})
  step_budget: "{budget_line} = (KL + ln(2√n/δ))/n"
  step_upper_risk: "max {p : kl({loss_symbol}‖p) ≤ {budget_line}}"

en:
  errors: Training error
  posterior: Posterior
  prior: Prior
  n: Examples n
  delta: Failure chance δ
  classifier: classifier {number}
  bar: "{quantity} of {name}"
  gibbs_loss: Empirical Gibbs loss
  kl_divergence: Posterior prior KL
  budget: Bernoulli KL budget
  upper_risk: PAC Bayes upper risk
  sentence: With {confidence} confidence, the Gibbs classifier's true risk is at most {risk}.
  vacuous: With {confidence} confidence, the Gibbs classifier's true risk is at most {risk}. This guarantees nothing.
  nearly_vacuous: With {confidence} confidence, the Gibbs classifier's true risk is at most {risk}. It is below 100% by less than the rounding.
  axis: true risk p
  budget_line: budget
  plot: The kl curve and the budget. The true risk is at most {risk}.
  sizes: The bound against the number of examples. At n = {size} it is {risk}.
  best: Best posterior
  reset: Reset
  bad_number: "{quantity} must be a number between 0 and {high}."
  bad_count: "{quantity} must be a whole number from 1 to 1e12, written like 10000."
  task: Work out each missing value, to three significant digits.
  check: Check
  reveal: Show the steps
  renew: New numbers
  right: Right.
  wrong: Not yet. Try again.
  unreadable: Type a number, such as 0.25 or 25%.
  slip_base_2: You used logarithms to base 2. Use ln.
  slip_base_10: You used logarithms to base 10. Use ln.
  slip_reversed: You took the KL the wrong way round.
  slip_no_root: You left out 2√n in ln(2√n/δ).
  slip_no_division: You did not divide by n.
  slip_pinsker: That is Pinsker's square root. Invert kl instead.
  slip_lower_root: That is the lower root. Take the upper one.

es:
  errors: Error empírico
  posterior: Posterior
  prior: Previa
  n: Ejemplos n
  delta: Prob. de fallo δ
  classifier: clasificador {number}
  bar: "{quantity} de {name}"
  gibbs_loss: Riesgo empírico de Gibbs
  kl_divergence: Divergencia KL
  budget: Margen KL de Bernoulli
  upper_risk: Cota PAC-Bayes
  sentence: Con una confianza del {confidence}, el riesgo real del clasificador de Gibbs es como máximo del {risk}.
  vacuous: Con una confianza del {confidence}, el riesgo real del clasificador de Gibbs es como máximo del {risk}. Esto no garantiza nada.
  nearly_vacuous: Con una confianza del {confidence}, el riesgo real del clasificador de Gibbs es como máximo del {risk}. Llega al 100% solo por el redondeo.
  axis: riesgo real p
  budget_line: margen
  plot: La curva kl y el margen. El riesgo real es como máximo del {risk}.
  sizes: La cota según el número de ejemplos. Con n = {size} es del {risk}.
  best: Posterior óptima
  reset: Restablecer
  bad_number: "{quantity} debe ser un número entre 0 y {high}."
  bad_count: "{quantity} debe ser un número entero de 1 a 1e12, como 10000."
  task: Calcula cada valor que falta, con tres cifras significativas.
  check: Comprobar
  reveal: Mostrar los pasos
  renew: Otros números
  right: Correcto.
  wrong: Aún no. Inténtalo de nuevo.
  unreadable: Escribe un número, como 0,25 o 25%.
  slip_base_2: Has usado logaritmos en base 2. Usa ln.
  slip_base_10: Has usado logaritmos en base 10. Usa ln.
  slip_reversed: Has calculado la KL al revés.
  slip_no_root: Has omitido 2√n en ln(2√n/δ).
  slip_no_division: No has dividido entre n.
  slip_pinsker: Esa es la raíz cuadrada de Pinsker. Usa la inversa de kl.
  slip_lower_root: Esa es la raíz inferior. Toma la superior.

fr:
  errors: Erreur empirique
  posterior: A posteriori
  prior: A priori
  n: Exemples n
  delta: Prob. d'échec δ
  classifier: classifieur {number}
  bar: "{quantity} de {name}"
  gibbs_loss: Risque empirique de Gibbs
  kl_divergence: Divergence KL
  budget: Marge KL de Bernoulli
  upper_risk: Borne PAC-Bayes
  sentence: Avec une confiance de {confidence}, le risque réel du classifieur de Gibbs est au plus de {risk}.
  vacuous: Avec une confiance de {confidence}, le risque réel du classifieur de Gibbs est au plus de {risk}. Cela ne garantit rien.
  nearly_vacuous: Avec une confiance de {confidence}, le risque réel du classifieur de Gibbs est au plus de {risk}. Seul l'arrondi le porte à 100%.
  axis: risque réel p
  budget_line: marge
  plot: La courbe kl et la marge. Le risque réel est au plus de {risk}.
  sizes: La borne selon le nombre d'exemples. Pour n = {size}, elle est de {risk}.
  best: A posteriori optimal
  reset: Réinitialiser
  bad_number: "{quantity} doit être un nombre entre 0 et {high}."
  bad_count: "{quantity} doit être un nombre entier de 1 à 1e12, comme 10000."
  task: Calculez chaque valeur manquante, avec trois chiffres significatifs.
  check: Vérifier
  reveal: Voir les étapes
  renew: Autres nombres
  right: Correct.
  wrong: Pas encore. Réessayez.
  unreadable: Saisissez un nombre, comme 0,25 ou 25%.
  slip_base_2: Vous avez utilisé le logarithme en base 2. Utilisez ln.
  slip_base_10: Vous avez utilisé le logarithme en base 10. Utilisez ln.
  slip_reversed: Vous avez calculé la KL à l'envers.
  slip_no_root: Vous avez oublié 2√n dans ln(2√n/δ).
  slip_no_division: Vous n'avez pas divisé par n.
  slip_pinsker: C'est la racine carrée de Pinsker. Utilisez l'inverse de kl.
  slip_lower_root: C'est la racine inférieure. Prenez la supérieure.

de:
  errors: Trainingsfehler
  posterior: Posterior
  prior: Prior
  n: Beispiele n
  delta: Irrtumsniveau δ
  classifier: Klassifikator {number}
  bar: "{quantity} von {name}"
  gibbs_loss: Empirisches Gibbs-Risiko
  kl_divergence: KL-Divergenz
  budget: Bernoulli-KL-Budget
  upper_risk: PAC-Bayes-Schranke
  sentence: Mit {confidence} Konfidenz beträgt das wahre Risiko des Gibbs-Klassifikators höchstens {risk}.
  vacuous: Mit {confidence} Konfidenz beträgt das wahre Risiko des Gibbs-Klassifikators höchstens {risk}. Das garantiert nichts.
  nearly_vacuous: Mit {confidence} Konfidenz beträgt das wahre Risiko des Gibbs-Klassifikators höchstens {risk}. Erst die Rundung ergibt 100%.
  axis: wahres Risiko p
  budget_line: Budget
  plot: Die kl-Kurve und das Budget. Das wahre Risiko beträgt höchstens {risk}.
  sizes: Die Schranke nach Anzahl der Beispiele. Bei n = {size} beträgt sie {risk}.
  best: Bester Posterior
  reset: Zurücksetzen
  bad_number: "{quantity} muss eine Zahl zwischen 0 und {high} sein."
  bad_count: "{quantity} muss eine ganze Zahl von 1 bis 1e12 sein, wie 10000."
  task: Berechnen Sie jeden fehlenden Wert auf drei signifikante Stellen.
  check: Prüfen
  reveal: Rechenweg zeigen
  renew: Neue Zahlen
  right: Richtig.
  wrong: Noch nicht. Versuchen Sie es erneut.
  unreadable: Geben Sie eine Zahl wie 0,25 oder 25% ein.
  slip_base_2: Sie haben den Logarithmus zur Basis 2 verwendet. Nehmen Sie ln.
  slip_base_10: Sie haben den Logarithmus zur Basis 10 verwendet. Nehmen Sie ln.
  slip_reversed: Sie haben die Argumente der KL vertauscht.
  slip_no_root: Sie haben 2√n in ln(2√n/δ) vergessen.
  slip_no_division: Sie haben nicht durch n geteilt.
  slip_pinsker: Das ist die Wurzel nach Pinsker. Nehmen Sie die Inverse von kl.
  slip_lower_root: Das ist die untere Lösung. Nehmen Sie die obere.

pt:
  errors: Erro empírico
  posterior: Posteriori
  prior: Priori
  n: Exemplos n
  delta: Prob. de falha δ
  classifier: classificador {number}
  bar: "{quantity} de {name}"
  gibbs_loss: Risco empírico de Gibbs
  kl_divergence: Divergência KL
  budget: Margem KL de Bernoulli
  upper_risk: Limite PAC-Bayes
  sentence: Com confiança de {confidence}, o risco real do classificador de Gibbs é no máximo {risk}.
  vacuous: Com confiança de {confidence}, o risco real do classificador de Gibbs é no máximo {risk}. Isto não garante nada.
  nearly_vacuous: Com confiança de {confidence}, o risco real do classificador de Gibbs é no máximo {risk}. Só chega a 100% pelo arredondamento.
  axis: risco real p
  budget_line: margem
  plot: A curva kl e a margem. O risco real é no máximo {risk}.
  sizes: O limite segundo o número de exemplos. Com n = {size} é de {risk}.
  best: Posteriori ótima
  reset: Restaurar
  bad_number: "{quantity} deve ser um número entre 0 e {high}."
  bad_count: "{quantity} deve ser um número inteiro de 1 a 1e12, como 10000."
  task: Calcule cada valor que falta, com três algarismos significativos.
  check: Verificar
  reveal: Mostrar os passos
  renew: Outros números
  right: Correto.
  wrong: Ainda não. Tente de novo.
  unreadable: Escreva um número, como 0,25 ou 25%.
  slip_base_2: Você usou logaritmos na base 2. Use ln.
  slip_base_10: Você usou logaritmos na base 10. Use ln.
  slip_reversed: Você calculou a KL ao contrário.
  slip_no_root: Você omitiu 2√n em ln(2√n/δ).
  slip_no_division: Você não dividiu por n.
  slip_pinsker: Essa é a raiz quadrada de Pinsker. Use a inversa de kl.
  slip_lower_root: Essa é a raiz inferior. Use a superior.

zh:
  errors: 训练误差
  posterior: 后验
  prior: 先验
  n: 样本数 n
  delta: 失败概率 δ
  classifier: 分类器 {number}
  bar: "{name}的{quantity}"
  gibbs_loss: Gibbs 经验风险
  kl_divergence: KL 散度
  budget: 伯努利 KL 预算
  upper_risk: PAC-Bayes 上界
  sentence: 在 {confidence} 的置信度下，Gibbs 分类器的真实风险不超过 {risk}。
  vacuous: 在 {confidence} 的置信度下，Gibbs 分类器的真实风险不超过 {risk}。这不提供任何保证。
  nearly_vacuous: 在 {confidence} 的置信度下，Gibbs 分类器的真实风险不超过 {risk}。舍入前略低于 100%。
  axis: 真实风险 p
  budget_line: 预算
  plot: kl 曲线与预算。真实风险不超过 {risk}。
  sizes: 上界与样本数。n = {size} 时为 {risk}。
  best: 最优后验
  reset: 重置
  bad_number: "{quantity} 应为 0 到 {high} 之间的数。"
  bad_count: "{quantity} 应为 1 到 1e12 之间的整数，如 10000。"
  task: 计算空缺的值，保留三位有效数字。
  check: 检查
  reveal: 显示步骤
  renew: 换一组数
  right: 正确。
  wrong: 不对，请重试。
  unreadable: 请输入数字，如 0.25 或 25%。
  slip_base_2: 你用了以 2 为底的对数。请用 ln。
  slip_base_10: 你用了以 10 为底的对数。请用 ln。
  slip_reversed: KL 的方向反了。
  slip_no_root: 你漏了 ln(2√n/δ) 中的 2√n。
  slip_no_division: 你没有除以 n。
  slip_pinsker: 这是 Pinsker 的平方根。请用 kl 的反函数。
  slip_lower_root: 这是较小的根。请用较大的根。

ja:
  errors: 訓練誤差
  posterior: 事後分布
  prior: 事前分布
  n: 標本数 n
  delta: 失敗確率 δ
  classifier: 分類器 {number}
  bar: "{name}の{quantity}"
  gibbs_loss: ギブス経験リスク
  kl_divergence: KL ダイバージェンス
  budget: ベルヌーイ KL 許容量
  upper_risk: PAC-Bayes 上界
  sentence: 信頼度 {confidence} で、ギブス分類器の真のリスクは {risk} 以下です。
  vacuous: 信頼度 {confidence} で、ギブス分類器の真のリスクは {risk} 以下です。これは何も保証しません。
  nearly_vacuous: 信頼度 {confidence} で、ギブス分類器の真のリスクは {risk} 以下です。丸める前は 100% 未満です。
  axis: 真のリスク p
  budget_line: 許容量
  plot: kl 曲線と許容量。真のリスクは {risk} 以下です。
  sizes: 上界と標本数。n = {size} では {risk} です。
  best: 最適な事後分布
  reset: リセット
  bad_number: "{quantity} は 0 から {high} の数にしてください。"
  bad_count: "{quantity} は 10000 のような 1 から 1e12 の整数にしてください。"
  task: 空欄の値を有効数字 3 桁で求めてください。
  check: 確認
  reveal: 解き方を表示
  renew: 別の数値
  right: 正解です。
  wrong: 違います。もう一度どうぞ。
  unreadable: 0.25 や 25% のような数にしてください。
  slip_base_2: 対数の底が 2 です。ln を使ってください。
  slip_base_10: 対数の底が 10 です。ln を使ってください。
  slip_reversed: KL の向きが逆です。
  slip_no_root: ln(2√n/δ) の 2√n が抜けています。
  slip_no_division: n で割っていません。
  slip_pinsker: これは Pinsker の平方根です。kl の逆関数を使ってください。
  slip_lower_root: これは小さい方の解です。大きい方を使ってください。
