# The answer fills its buffer, and leaves its newline unread. The output is MARS's, by its rule that
# every read takes a whole line.
	.data
askName:   .asciiz "Name? "
askNumber: .asciiz "Number: "
again:     .asciiz "\nAgain (y/n)? "
name:      .space 20
answer:    .space 2
	.text
main:	la $a0, askNumber
	jal say
	li $v0, 5
	syscall
	move $a0, $v0
	li $v0, 1
	syscall
	jal ask
	beq $v0, 'y', main
names:	la $a0, askName
	jal say
	la $a0, name
	li $a1, 20
	li $v0, 8
	syscall
	la $a0, name
	jal say
	jal ask
	beq $v0, 'y', names
	li $v0, 10
	syscall

ask:	la $a0, again
	li $v0, 4
	syscall
	la $a0, answer
	li $a1, 2
	li $v0, 8
	syscall
	lb $v0, answer
	jr $ra

say:	li $v0, 4
	syscall
	jr $ra
