const explorer = document.getElementById("explorer");
SwaggerUIBundle({
  domNode: explorer,
  url: explorer.dataset.schema,
  validatorUrl: null, // or it would send the schema's address to an outside service
  defaultModelsExpandDepth: -1,
  tryItOutEnabled: true,
});
