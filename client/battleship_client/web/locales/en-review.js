// The wording of a game's review, which is fetched with it.

export default /** @type {const} */ ({
  "review.chance": "It had an estimated {chance} chance.",
  "review.wasBest": "That was the best on offer.",
  "review.best": "The best shot was {square} ★, at {chance}.",
  "review.asGood": "That was as good as the best, {square} ★.",
  "review.fired": "{square}: {result} ({chance})",
  "review.square": "{square} ({chance})",
  "review.wasBestSalvo": "That was the best salvo on offer.",
  "review.bestSalvo": "The best salvo ★ was {shots}.",
  "review.hits": "Hits",
  "review.accuracy": "Accuracy",
  "review.luck": "Luck",
  "review.luckInHits": "Luck, in hits",
  "review.chart.accuracy": "Estimated accuracy, shot by shot",
  "review.chart.luck": "Estimated luck, shot by shot",
  "review.hint":
    "All of these are estimates. The board shows each square’s chance of a hit, in percent. Accuracy compares each shot with the best; luck is hits above those expected.",
});
