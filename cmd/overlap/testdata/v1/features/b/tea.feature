Feature: Tea

  Scenario: The kettle boils
    Given a full kettle
    Then it boils
