// The page as its scripts have left it, or null if that is too large.
(maxChars) => {
  // Web components keep what they show in shadow trees, which are not part of the markup.
  const flatten = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (!element.shadowRoot) continue;
      flatten(element.shadowRoot);
      element.prepend(...element.shadowRoot.childNodes);
    }
  };
  flatten(document);

  // Links are made absolute, since scripts may have changed the address that they are relative to.
  for (const link of document.querySelectorAll("a[href]")) {
    if (typeof link.href !== "string" || /^#(?![/!])/.test(link.getAttribute("href"))) continue;
    // docsify writes a link to a heading as #/page?id=heading.
    link.setAttribute("href", window.$docsify ? link.href.replace(/\?id=[^&#]*$/, "") : link.href);
  }
  for (const notice of document.querySelectorAll("noscript")) notice.remove();

  const html = "<!doctype html>" + document.documentElement.outerHTML;
  return html.length > maxChars ? null : html;
}
