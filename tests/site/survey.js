// Runs in a loaded page, with every fold open, and returns what the tests judge.
() => {
  const article = document.querySelector("article");
  const all = (selector, root = article) => [...root.querySelectorAll(selector)];
  const excerpt = (element) => element.textContent.trim().slice(0, 80);
  all("details").forEach((fold) => (fold.open = true));
  all("#lesson, #for-implementers").forEach((tab) => (tab.style.display = "block"));

  // Whatever is too wide must sit in a box that scrolls, as tables, code and formulas do.
  const width = document.documentElement.clientWidth;
  const overflowing = (element) => {
    if (element.getBoundingClientRect().right > width + 1) return [excerpt(element)];
    const spills = element.scrollWidth > element.clientWidth + 1;
    if (getComputedStyle(element).overflowX !== "visible" || element.matches("svg, .katex-mathml")) return [];
    const inner = [...element.children].flatMap(overflowing);
    const sticksOut = spills && element.getBoundingClientRect().left + element.scrollWidth > width + 1;
    return inner.length || !sticksOut ? inner : [excerpt(element)];
  };

  const sweep = (slider) => {
    const figure = slider.closest(".figure");
    return Array.from({ length: Number(slider.max) + 1 }, (_, value) => {
      slider.value = value;
      slider.dispatchEvent(new Event("input"));
      const shown = all(".frame", figure).filter((frame) => getComputedStyle(frame).display !== "none");
      const picture = shown[0]?.innerHTML.replace(/(id|href|clip-path)="[^"]*"/g, "");
      return { frames: shown.length, label: figure.querySelector("output").value, spoken: slider.ariaValueText, picture };
    });
  };

  const prose = article.cloneNode(true);
  all("code, .cm-editor, .arithmatex, svg, script", prose).forEach((element) => element.replaceWith(" "));

  return {
    overflow: overflowing(article),
    unrendered: all(".arithmatex")
      .filter((maths) => !maths.querySelector(".katex") || maths.querySelector('.katex-error, [mathcolor="#cc0000"]'))
      .map(excerpt),
    blocks: all("pre code")
      .filter((code) => /^id = "[^"]+"\n(level|statement|belief) = /.test(code.textContent))
      .map(excerpt),
    prose: prose.textContent,
    links: [...new Set(all("a[href]", document).map((link) => link.href))],
    ids: all("[id]", document).map((element) => element.id),
    repeated: all(":is(h1, h2, h3, h4, a)[id]").map(({ id }) => id).filter((id, index, ids) => ids.indexOf(id) < index),
    // The size on the screen of each label's largest letters, since an exponent is meant to be small.
    labels: all(".figure text")
      .filter((text) => text.checkVisibility() && text.closest("svg").clientWidth)
      .map((text) => {
        const sizes = (text.children.length ? [...text.children] : [text]).map((part) => parseFloat(getComputedStyle(part).fontSize));
        const svg = text.closest("svg");
        return [excerpt(text), (Math.max(...sizes) * svg.clientWidth) / svg.viewBox.baseVal.width];
      }),
    clipped: all(".figure text")
      .filter((text) => text.getBoundingClientRect().left < 0 || text.getBoundingClientRect().right > width)
      .map(excerpt),
    sliders: all(".figure input").map(sweep),
  };
}
