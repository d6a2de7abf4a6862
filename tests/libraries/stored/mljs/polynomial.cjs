import(require.resolve("ml-regression-polynomial")).then(({ PolynomialRegression }) => {
  const x = Array.from({ length: 11 }, (_, index) => 2000 + index);
  const y = x.map((year) => (year - 2005) ** 3);
  console.log("got  ", new PolynomialRegression(x, y, 3).predict(2010));
  console.log("right", 5 ** 3);
});
