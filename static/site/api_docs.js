// Sends the request that a form describes, and shows the reply.

async function send(form) {
  const query = new URLSearchParams();
  let path = form.dataset.path;
  for (const [name, value] of new FormData(form)) {
    if (path.includes(`{${name}}`)) path = path.replace(`{${name}}`, encodeURIComponent(value));
    else if (value) query.append(name, value);
  }
  const address = query.size ? `${path}?${query}` : path;
  const token = document.getElementById("token").value.trim();
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Token ${token}` }) };
  const [status, shown] = form.querySelectorAll("output, pre");
  shown.hidden = true;
  try {
    const reply = await fetch(address, { method: form.dataset.method, headers, body: form.querySelector("textarea")?.value });
    status.textContent = `${form.dataset.method} ${address} answered ${reply.status}`;
    shown.textContent = JSON.stringify(await reply.json(), null, 2);
    shown.hidden = false;
  } catch (error) {
    status.textContent = `The request failed: ${error.message}`;
  }
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.target);
});
