output_mapper:
  fees:
    MAP():
      items: data.quote.fees
      converter:
        name: item.name
        price: item.price
  price_unit: '"€"'
  wording: '"Prices include VAT."'
