output_mapper:
  RENDER:
    template: "{{#each fees}}{{this.name}}: €{{this.price}}\n{{/each}}Prices include VAT."
    args: {fees: data.quote.fees}
