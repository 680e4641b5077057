Feature: Cancelling an order

  Rule: An order can be cancelled until it is packed

    Scenario: A paid order is refunded
      Given a paid order that is not yet packed
      When the shopper cancels it
      Then the payment is returned in full

    Scenario: A packed order is kept
      Given a packed order
      When the shopper cancels it
      Then the shopper is told:
        """
        This order is on its way. You can return it once it arrives.
        """
