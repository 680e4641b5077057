Feature: Basket totals

  Background:
    Given a signed-in shopper

  Scenario: A voucher lowers the total
    Given a basket worth 40 euros
    When the shopper enters the voucher "SPRING"
    Then the total is 36 euros

  Scenario Outline: Delivery is free above 50 euros
    Given a basket worth <value> euros
    Then delivery costs <fee> euros

    Examples:
      | value | fee |
      | 50    | 4   |
      | 51    | 0   |
