const root = document.getElementById("docs");
// Without a validator, the page never sends the schema's address to another host.
SwaggerUIBundle({ domNode: root, url: root.dataset.schema, deepLinking: true, validatorUrl: null, defaultModelsExpandDepth: 0 });
