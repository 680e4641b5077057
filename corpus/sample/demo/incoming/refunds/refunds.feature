Feature: Refunds

  Scenario: Cancelling in time gives the money back
    Given a paid order that is not yet packed
    When the shopper cancels it
    Then the payment is returned in full
