output_mapper:
  fees:
    MAP():
      items: IF data.quote.fees == NULL THEN [] ELSE data.quote.fees
      converter:
        name: item.name
        price: item.price
  price_unit: '"€"'
  wording: '"Prices include VAT."'
